import type { Grouped } from './groups.js';
import { sizeOf, type Drawing, type Rows } from './layout.js';
import { linksOf } from './links.js';

const INDENT = 36;
const TRUNK = 14;
const GAP = 30;

/** A star as one column under its centre, for a screen too narrow for two cards. */
export function stack({ items, edges, centre }: Grouped, rows: Rows): Drawing {
  const drawing: Drawing = { width: 0, height: -GAP, cards: [], links: [] };
  const links = linksOf(edges);
  let root = 0;
  for (const item of items.toSorted((a, b) => Number(b.id === centre) - Number(a.id === centre))) {
    const { width, height } = sizeOf(item, rows[item.id]);
    const [left, top] = [item.id === centre ? 0 : INDENT, drawing.height + GAP];
    drawing.cards.push({ item, box: { x: left + width / 2, y: top + height / 2, width, height } });
    drawing.width = Math.max(drawing.width, left + width);
    drawing.height = top + height;
    if (item.id === centre) root = height;
    const own = links.filter(
      ({ versions: [{ source, target }] }) =>
        item.id !== centre && [source, target].includes(item.id),
    );
    const label = own.map((link) => link.label).join(', ');
    for (const link of own) {
      const points = [`${TRUNK},${root}`, `${TRUNK},${top + 18}`, `${INDENT},${top + 18}`];
      if (link.versions[0].target === centre) points.reverse();
      drawing.links.push({
        ...link,
        label: link === own[0] ? label : '',
        path: `M${points.join('L')}`,
        labelAt: { x: INDENT + 12 + 3 * label.length, y: top - 10 },
      });
    }
  }
  return drawing;
}
