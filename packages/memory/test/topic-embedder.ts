const TOPICS = [
  /cat|feline|kitten/gi,
  /deploy|release|ship/gi,
  /invoice|billing/gi,
  /password|vault/gi,
];

/** A model of a user's own that knows four topics. `seen` lists every text that it was given. */
export function topicEmbedder({ model = 'topics', dimension = 8 } = {}) {
  const seen = [];
  const embedOne = (text) => {
    const vector = new Float32Array(dimension);
    const topic = TOPICS.findIndex((words) => text.match(words));
    vector[topic < 0 ? TOPICS.length : topic] = 1;
    return vector;
  };
  return {
    model,
    seen,
    async embed(texts) {
      seen.push(...texts);
      return texts.map(embedOne);
    },
  };
}
