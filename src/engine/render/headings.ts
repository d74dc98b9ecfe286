export interface IHeading {
  level: number;
  title: string;
}

const LONGEST_LINE = 1000;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,}|\$\$(?!.*\$\$))/;
const ATX = /^ {0,3}(#{1,6})\s(.*)/;
const HTML = /<h([1-6])\b[^>]*>(.*)/i;
const UNDERLINE = /^ {0,3}(?:(=+)|-+)\s*$/;
/** Dashes under a list item, a quote or a table row are a rule. */
const PARAGRAPH = /^ {0,3}(?![-*+] |\d+\. )[^\s>|<]/;

/** The headings of a Markdown text, in any of its three notations. */
export function headingsOf(markdown: string): IHeading[] {
  const lines = markdown
    .replace(/<!--[^]*?(?:-->|$)/g, '')
    .split(/\r\n?|\n/)
    .map(line => line.slice(0, LONGEST_LINE));
  const headings: IHeading[] = [];
  let fence = '';
  let paragraph = '';
  lines.forEach((line, index) => {
    const above = paragraph;
    paragraph = '';
    if (fence) {
      const closes =
        fence === '$$' ? line.includes(fence) : line.trim().startsWith(fence);
      fence = closes ? '' : fence;
      return;
    }
    fence = FENCE.exec(line)?.[1] ?? '';
    const atx = ATX.exec(line);
    const html = HTML.exec(line.replace(/`[^`]*`/g, ''));
    const underline = UNDERLINE.exec(line);
    if (atx) {
      headings.push({
        level: atx[1].length,
        title: atx[2].replace(/ #+ *$/, '')
      });
    } else if (html) {
      const rest = [html[2], ...lines.slice(index + 1, index + 4)].join(' ');
      headings.push({ level: Number(html[1]), title: rest.split(/<\/h/i)[0] });
    } else if (underline && above) {
      headings.push({ level: underline[1] ? 1 : 2, title: above });
    } else if (!fence && !underline && PARAGRAPH.test(line)) {
      paragraph = line;
    }
  });
  return headings
    .map(({ level, title }) => ({ level, title: plainText(title) }))
    .filter(({ title }) => title);
}

/** A line of Markdown without its tags, link targets and bold marks. */
export function plainText(line: string): string {
  return line
    .slice(0, LONGEST_LINE)
    .replace(
      /<\/?[a-z][^<>]*(?:>|$)|\*\*|!?\[([^[\]]*)\]\([^()]*(?:\)|$)/gi,
      '$1'
    )
    .replace(/(?:\s|&nbsp;)+/g, ' ')
    .trim();
}
