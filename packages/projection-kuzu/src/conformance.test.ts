import { describeProjectionStore } from '@zaxy/projection/conformance';
import { scratchDir } from '@zaxy/tools/testing';
import { createStore } from './index.js';

describeProjectionStore('Kuzu', () =>
  createStore({ eventloomPath: scratchDir(), setting: () => undefined }),
);
