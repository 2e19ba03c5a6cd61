declare module 'worker:*' {
  /** The bundled text of the module named after `worker:`. */
  const source: string;
  export default source;
}
