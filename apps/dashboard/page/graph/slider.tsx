import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { moment } from '../format.js';
import { IconButton } from '../parts.js';
import { stepAt, type Moment } from './time.js';

const STEP_MS = 900;
const MAX_TICKS = 60;

interface SliderProps {
  moments: Moment[];
  step: number;
  onDrag: (step: number) => void;
  onStep: (step: number) => void;
}

/** A stop for each change, since changes cluster: a day of work may follow a quiet month. */
export function TimeSlider({ moments, step, onDrag, onStep }: SliderProps): VNode {
  const [playing, setPlaying] = useState(false);
  const last = moments.length - 1;
  useEffect(() => {
    if (step >= last) setPlaying(false);
    const timer = setTimeout(() => playing && onStep(step + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, step]);

  const { time = 0, change = '', isPresent } = moments[step] ?? {};
  const when = isPresent ? 'Now' : moment(time);
  const toggle = (): void => {
    if (step >= last) onStep(0);
    setPlaying(!playing);
  };
  const toPresent = (): void => {
    setPlaying(false);
    onStep(stepAt(moments));
  };
  return (
    <div class="slider">
      <IconButton
        icon={playing ? 'pause' : 'play'}
        label={playing ? 'Pause' : 'Play the history'}
        onClick={toggle}
      />
      <p>
        <time>{when}</time>
        <span title={change}>{isPresent ? 'Move the slider to go back in time' : change}</span>
        {!isPresent && (
          <button type="button" onClick={toPresent}>
            Back to now
          </button>
        )}
      </p>
      <div class="track" style={{ '--done': `${(100 * step) / Math.max(1, last)}%` }}>
        <div class="ticks">
          {last < MAX_TICKS && moments.map((_, at) => <i class={at <= step ? 'past' : ''} />)}
        </div>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={change ? `${when}: ${change}` : when}
          min={0}
          max={last}
          value={step}
          onInput={({ currentTarget }) => {
            setPlaying(false);
            onDrag(currentTarget.valueAsNumber);
          }}
          onChange={({ currentTarget }) => onStep(currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}
