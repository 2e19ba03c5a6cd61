/** Mermaid lays a diagram out in the page's own thread, in time that grows faster than its size. */
const MAX_LENGTH = 4000;

/** The first word also rules out front matter, which can set any option. */
const KINDS =
  /^(?:\s*%%.*\n)*\s*(?:flowchart|graph|sequenceDiagram|classDiagram|stateDiagram|erDiagram|gantt|pie|mindmap|timeline|journey|quadrantChart|gitGraph)\b/;

const REFUSED = [
  // Options, shapes with pictures, CSS rules, Markdown pictures, and KaTeX.
  /%%\s*\{|@\s*(?:\{|import|font-face)|!\[|\$\$/i,
  // An address, and the ways in which CSS takes one.
  /\/\s*\/|\b(?:https?|ftp|wss?|file|app|data|blob|javascript)\s*:\S|(?:url|src|image|image-set)\s*\(/i,
  // What could spell any of these another way: escapes, entities, and Mermaid's own stand-ins for entities.
  /\\(?!n)|&#|&[a-z]+;|#\w+;|ﬂ°|¶ß/i,
  // The tildes of a generic type become angle brackets.
  /~(?:\s*style|.*=.*~)/i,
  // These give a participant an icon.
  /(?:^|;)\s*(?:properties|details|links?)\s[^\n]*:/im,
  // These can make a Gantt chart count for ever.
  /^\s*(?:excludes|tickInterval)\b/im,
];

/** Part of an arrow, an annotation, or one of three tags without attributes. */
const HARMLESS_BRACKET =
  /<<(?:interface|abstract|enum(?:eration)?|service|choice|fork|join)>>|<?<[|]?[-.=]|<\/?(?:br ?\/?|b|i)>/;
const BRACKET = new RegExp(`(${HARMLESS_BRACKET.source})|<`, 'gi');

/** Without its needless semicolon, `stroke:#333;` no longer looks like an entity. */
const withoutEndings = (source: string): string => source.replace(/[; \t]+$/gm, '');

/**
 * The diagram as it may be given to Mermaid, unless it could load something. Mermaid measures labels and styles in the
 * live page, so cleaning what it returns would come too late.
 */
export function inertDiagram(source: string): string | undefined {
  if (source.length > MAX_LENGTH) return undefined;
  const diagram = withoutEndings(source).replace(BRACKET, (_, harmless?: string) => harmless ?? '＜');
  return KINDS.test(diagram) && !REFUSED.some((pattern) => pattern.test(diagram)) ? diagram : undefined;
}

/** Whether the diagram loads nothing as it stands, which is how a note draws it. */
export const isInertDiagram = (source: string): boolean => {
  const diagram = inertDiagram(source);
  return diagram !== undefined && diagram === withoutEndings(source);
};
