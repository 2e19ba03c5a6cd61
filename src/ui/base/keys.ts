/** The key belongs to an input method. Its first and last keys can lack `isComposing`, but carry the code 229. */
export const isComposing = (event: KeyboardEvent): boolean =>
  event.isComposing || Reflect.get(event, 'keyCode') === 229;

/** A deliberate Enter: not a conversion being confirmed, and not a key held down since something else had focus. */
export const isEnter = (event: KeyboardEvent): boolean => event.key === 'Enter' && !event.repeat && !isComposing(event);

/** The second half of a double click would reach whatever has taken the place of the button. */
export const isFirstClick = ({ detail }: MouseEvent): boolean => detail <= 1;
