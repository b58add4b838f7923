import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import type { Box, Size } from './layout.js';

const MARGIN = 24;
/** Smaller than this, cards cannot be read: a large graph opens on its centre instead. */
const READABLE = 0.86;

/** Pans and zooms `scene` within `frame`. */
export class Camera {
  private readonly behaviour = zoom<HTMLElement, unknown>().scaleExtent([0.1, 2]).clickDistance(4);
  private room: Size;

  constructor(
    private readonly frame: HTMLElement,
    scene: HTMLElement,
  ) {
    this.room = { width: frame.clientWidth, height: frame.clientHeight };
    this.behaviour.on('zoom', ({ transform: { x, y, k } }: D3ZoomEvent<HTMLElement, unknown>) => {
      scene.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    select(frame).call(this.behaviour).on('dblclick.zoom', null);
  }

  /** Shows the whole drawing, or with `centre` as much around it as stays readable. */
  fit({ width, height }: Size, centre?: Box): void {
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

  /** Moves the drawing by a distance in its own units. */
  shift(x: number, y: number): void {
    this.behaviour.translateBy(select(this.frame), x, y);
  }

  /** After the frame changed size: the same zoom, and the same point in the middle. */
  follow(): void {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const { k } = zoomTransform(this.frame);
    this.shift((width - this.room.width) / 2 / k, (height - this.room.height) / 2 / k);
    this.room = { width, height };
  }

  /** Brings an element into view by the shortest way. Of a large one, its top left. */
  reveal(element: Element): void {
    const [inner, outer] = [element.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const { k } = zoomTransform(this.frame);
    const way = (before: number, after: number): number =>
      Math.max(before + MARGIN, Math.min(0, after - MARGIN)) / k;
    this.shift(
      way(outer.left - inner.left, outer.right - inner.right),
      way(outer.top - inner.top, outer.bottom - inner.bottom),
    );
  }
}
