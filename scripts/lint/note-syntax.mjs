/** An ESLint rule for the code outside `src/markdown`: it may call the parsers there, but not hold another. */

/** Each is tried on a pattern's source, less its lookarounds for `[[`, which only keep it out of a link. */
const PATTERNS = {
  'front matter': /(?:\^|\\n|\\uFEFF\??|\\s\*)(?:---|-\{3)/,
  'a link': /\\\[\\\[|\\\]\\\]|\\\]\\\(|\[#\|\]|\[\|#\]/,
  'a heading': /\^\(?(?:#[+{ ]|##)/,
  'a task': /\\\[\(?(?:\[(?: x|x)[xX ]*\]|[ x.])\)?\\\]/i,
};
const LOOKAROUND = /\(\?<?[!=](?:[^()]*\|)?\\\[\\\[(?:\|[^()]*)?\)/g;
const SPLITS = { '---': 'front matter', '[[': 'a link', ']]': 'a link', '#': 'a link' };
const OBSIDIAN_PARSERS = /^(getFrontMatterInfo|parseYaml|parseLinktext|getLinkpath)$/;

export default {
  create(context) {
    const report = (node, what) => context.report({ node, message: `Only src/markdown parses ${what}. Call it.` });
    const check = (node, source) => {
      const [what] = Object.entries(PATTERNS).find(([, mark]) => mark.test(source.replace(LOOKAROUND, ''))) ?? [];
      if (what) report(node, what);
    };
    return {
      Literal: (node) => check(node, node.regex?.pattern ?? String(node.value)),
      TemplateElement: (node) => check(node, node.value.raw),
      'CallExpression[callee.property.name=/^(split|indexOf)$/] > Literal:first-child'(node) {
        const what = Object.hasOwn(SPLITS, node.value) && SPLITS[node.value];
        if (what) report(node, what);
      },
      ':matches(ImportDeclaration, ImportExpression)[source.value="yaml"]': (node) => report(node, 'YAML'),
      'ImportDeclaration[source.value="obsidian"] > ImportSpecifier'(node) {
        if (OBSIDIAN_PARSERS.test(node.imported.name)) report(node, 'the syntax of notes');
      },
      'CallExpression[callee.object.name="JSON"][callee.property.name="parse"]'(node) {
        const { sourceCode } = context;
        const around = sourceCode.getAncestors(node).findLast(({ type }) => /Declaration$/.test(type)) ?? node;
        if (/canvas|\bnodes\b/i.test(sourceCode.getText(around))) report(node, 'a canvas');
      },
    };
  },
};
