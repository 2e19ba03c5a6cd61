const esmOnly = [
  'preact',
  'three',
  'd3-[^/]+',
  'unbash',
  'image-meta',
  '[a-z]+-proxy-agent',
  'proxy-agent-negotiate',
  'agent-base',
  '@exodus/bytes',
  'markdown-it-cjk-friendly',
  'get-east-asian-width',
  'css-(select|what)',
  'cssomnom',
  'nth-check',
  'boolbase',
  'dom(utils|handler|elementtype|-serializer)',
  'entities',
];

export default {
  testMatch: ['<rootDir>/tests/**/*.test.ts?(x)'],
  testTimeout: 120_000,
  // Each test file leaves memory behind, which over the whole suite comes near Node's limit.
  workerIdleMemoryLimit: '1GB',
  transform: {
    '\\.tsx?$': ['ts-jest', { tsconfig: { module: 'CommonJS', moduleResolution: 'Bundler', rootDir: '.' } }],
    '\\.wat$': '<rootDir>/tests/support/wat-transform.cjs',
    '\\.m?js$': '<rootDir>/tests/support/esm-transform.cjs',
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esmOnly.join('|')})/)`, '<rootDir>/main\\.js'],
  resolver: '<rootDir>/tests/support/resolver.cjs',
  moduleNameMapper: {
    '^zod/v4/locales/en\\.js$': 'zod/v4/locales/en.cjs',
    '^obsidian$': '<rootDir>/scripts/preview/obsidian/index.ts',
    '^three$': '<rootDir>/node_modules/three/build/three.module.js',
  },
};
