export { createEmbedder, createReranker } from './models.js';
