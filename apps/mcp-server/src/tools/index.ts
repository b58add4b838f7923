import type { Tool } from '../tool.js';
import { addNoteTool, getNoteTool, listNotesTool, searchNotesTool } from './notes.js';
import { forgetTool } from './forget.js';
import {
  bootstrapTool,
  capabilitiesTool,
  checkoutTool,
  queryTool,
  replayTool,
  verbatimTool,
} from './recall.js';
import { appendTool, feedbackTool, invalidateTool, reflectTool } from './record.js';

export const TOOLS: readonly Tool[] = [
  checkoutTool,
  appendTool,
  bootstrapTool,
  reflectTool,
  queryTool,
  verbatimTool,
  invalidateTool,
  feedbackTool,
  addNoteTool,
  searchNotesTool,
  getNoteTool,
  listNotesTool,
  capabilitiesTool,
  replayTool,
  forgetTool,
];
