/** The smallest Word, Excel, PowerPoint and EPUB files, made from their XML. */
import { strToU8, zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export const zip = (parts: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));

/** Each is a type and a target. They get the ids r0, r1 and so on. */
const relations = (...entries: string[][]) =>
  `<Relationships>${entries.map(([type, target], at) => `<Relationship Id="r${at}" Type="${OFFICE}/${type}" Target="${target}"/>`).join('')}</Relationships>`;

export const run = (text: string) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const wordHeading = (text: string) => `<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr>${run(text)}</w:p>`;

export const word = (body: string, numbering = '', { header = '', footer = '' } = {}) =>
  zip({
    '_rels/.rels': relations(['officeDocument', 'word/document.xml']),
    'word/_rels/document.xml.rels': relations(
      ['styles', 'styles.xml'],
      ['footnotes', '/word/footnotes.xml'],
      ['numbering', 'numbering.xml'],
      ['header', 'header1.xml'],
      ['header', 'header2.xml'],
      ['footer', 'footer1.xml'],
    ),
    'word/header1.xml': `<w:hdr>${header}</w:hdr>`,
    'word/header2.xml': `<w:hdr>${header}</w:hdr>`,
    'word/footer1.xml': `<w:ftr>${footer || `<w:p>${run('- 1 -')}</w:p>`}</w:ftr>`,
    'word/numbering.xml': `<w:numbering>${numbering}</w:numbering>`,
    'word/styles.xml': '<w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style></w:styles>',
    'word/footnotes.xml': `<w:footnotes><w:footnote w:id="2"><w:p>${run('Before tax.')}</w:p></w:footnote></w:footnotes>`,
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
  });

export const workbook = (name: string, rows: string, drawing = '') =>
  zip({
    'xl/_rels/workbook.xml.rels': relations(
      ['worksheet', 'worksheets/sheet1.xml'],
      ['styles', 'styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ),
    'xl/workbook.xml': `<workbook><sheets><sheet name="${name}" sheetId="1" r:id="r0"/></sheets></workbook>`,
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;¥&quot;#,##0"/>' +
      '<numFmt numFmtId="165" formatCode="#,##0.00\\ [$€-407]"/></numFmts>' +
      `<cellXfs>${[0, 14, 9, 164, 165, 5, 8, 44].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/_rels/sheet1.xml.rels': relations(['drawing', '../drawings/drawing1.xml']),
    'xl/drawings/drawing1.xml': `<xdr:wsDr>${drawing}</xdr:wsDr>`,
    'xl/sharedStrings.xml': '<sst><si><t>焙煎</t><rPh sb="0" eb="2"><t>バイセン</t></rPh></si></sst>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
  });

const slide = (text: string, more = '') =>
  `<p:sld>${more}<p:sp><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp><p:sp><p:ph type="sldNum"/><a:p><a:fld><a:t>9</a:t></a:fld></a:p></p:sp></p:sld>`;

/** The files are numbered in the opposite order, as after slides were dragged about. */
export const deck = (first: string, second: string, notes: string, onFirst = '') =>
  zip({
    '_rels/.rels': relations(['officeDocument', 'ppt/presentation.xml']),
    'ppt/_rels/presentation.xml.rels': relations(['slide', 'slides/slide1.xml'], ['slide', 'slides/slide2.xml']),
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId id="1" r:id="r1"/><p:sldId id="2" r:id="r0"/></p:sldIdLst></p:presentation>',
    'ppt/slides/slide2.xml': slide(first, onFirst),
    'ppt/slides/slide1.xml': slide(second),
    'ppt/slides/_rels/slide1.xml.rels': relations(['notesSlide', '../notesSlides/notes.xml']),
    'ppt/notesSlides/notes.xml': slide(notes),
  });

export const book = (body: string, more: Record<string, string> = {}) =>
  zip({
    'META-INF/container.xml': '<container><rootfile full-path="OPS/book.opf"/></container>',
    'OPS/book.opf': '<package><item id="a" href="first%20part.xhtml"/><spine><itemref idref="a"/></spine></package>',
    'OPS/first part.xhtml': `<html><head><title>T</title></head><body>${body}</body></html>`,
    ...more,
  });
