const grouped = (part = ''): string => (part.length > 1 ? `{${part}}` : part);

function texOf(element: Element): string {
  const parts = Array.from(element.children, texOf);
  const [first, second, third] = parts;
  switch (element.localName) {
    case 'mfrac':
      return `{${first} ${/^0[a-z]*$/.test(element.getAttribute('linethickness') ?? '') ? '\\atop' : '\\over'} ${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join(' ')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'msup':
    case 'mover':
      return `${grouped(first)}^${grouped(second)}`;
    case 'msub':
    case 'munder':
      return `${grouped(first)}_${grouped(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${grouped(first)}_${grouped(second)}^${grouped(third)}`;
    case 'mfenced':
      return `${element.getAttribute('open') ?? '('}${parts.join(', ')}${element.getAttribute('close') ?? ')'}`;
    case 'mtable':
      return `\\begin{matrix} ${parts.join(' \\\\ ')} \\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    case 'semantics':
      return first ?? '';
    case 'mphantom':
      return '';
    default:
      return parts.length > 0 ? parts.join(' ') : element.textContent.trim();
  }
}

/** MathML as TeX: its author's where the page has that. */
export const formulaOf = (math: Element): string =>
  math.querySelector('annotation[encoding="application/x-tex"]')?.textContent.trim() ||
  math.getAttribute('alttext') ||
  texOf(math);
