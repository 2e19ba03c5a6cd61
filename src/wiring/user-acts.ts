export { watchTyping as watchUser } from './typing';
