/** A snapshot less the trash, where undo puts what no file tool wrote. */
export const outsideTrash = (tree: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(tree).filter(([path]) => !/^\.trash(\/|$)/.test(path)));
