/** What the check and its scripted model agree on. */
export const FOLDER = 'Consilience smoke check';
export const NOTE = `${FOLDER}/Kettle.md`;
export const RENAMED = `${FOLDER}/Old kettle.md`;
export const MESSAGE = 'When does the quillwort kettle get descaled? Move it to Friday.';
export const PASSAGE = 'The quillwort kettle is descaled on Monday.';
export const EDITED = 'The quillwort kettle is descaled on Friday.';
export const TEXT = `# Kettle\n\n${PASSAGE}\n\nBought in spring.\n`;
export const TYPED = 'Typed meanwhile.';
