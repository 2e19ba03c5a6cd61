export const Stranded = (): null => null;
