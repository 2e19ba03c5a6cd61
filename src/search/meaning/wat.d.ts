declare module '*.wat' {
  /** The module, as the build assembles it. */
  const binary: Uint8Array<ArrayBuffer>;
  export default binary;
}
