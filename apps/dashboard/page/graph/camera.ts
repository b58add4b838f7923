import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import type { Box } from './layout.js';

const MARGIN = 24;
/** Smaller than this, cards cannot be read: a large graph opens on its centre instead. */
const READABLE = 0.6;

/** Pans and zooms `scene` within `frame`. */
export class Camera {
  private readonly behaviour = zoom<HTMLElement, unknown>().scaleExtent([0.1, 2]).clickDistance(4);

  constructor(
    private readonly frame: HTMLElement,
    scene: HTMLElement,
  ) {
    this.behaviour.on('zoom', ({ transform: { x, y, k } }: D3ZoomEvent<HTMLElement, unknown>) => {
      scene.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    select(frame).call(this.behaviour).on('dblclick.zoom', null);
  }

  /** Shows the whole drawing, or with `centre` as much around it as stays readable. */
  fit({ width, height }: Pick<Box, 'width' | 'height'>, centre?: Box): void {
    const { clientWidth: across, clientHeight: down } = this.frame;
    const whole = Math.min(1.15, (across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height);
    const scale = Math.max(whole, centre ? READABLE : 0.1);
    const place = (room: number, size: number, middle = size / 2): number => {
      const spare = room - size * scale;
      if (spare >= 0) return spare / 2;
      return Math.min(MARGIN, Math.max(spare - MARGIN, room / 2 - middle * scale));
    };
    const [x, y] = [place(across, width, centre?.x), place(down, height, centre?.y)];
    this.behaviour.transform(select(this.frame), zoomIdentity.translate(x, y).scale(scale));
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(select(this.frame), factor);
  }

  /** Brings a card into view, unless it is there already. */
  reveal({ x, y, width, height }: Box): void {
    const transform = zoomTransform(this.frame);
    const [left, top] = transform.apply([x - width / 2, y - height / 2]);
    const [right, bottom] = transform.apply([x + width / 2, y + height / 2]);
    if (left < 0 || top < 0 || right > this.frame.clientWidth || bottom > this.frame.clientHeight)
      this.behaviour.translateTo(select(this.frame), x, y);
  }
}
