import type { Fact } from '@zaxy/projection';
import { clip } from '@zaxy/text';

/** Names a fact in a reply. */
export interface FactReference {
  entity_name: string;
  entity_type: string;
  citation: string;
}

export function toReference({ entity, citation }: Fact): FactReference {
  return { entity_name: clip(entity.name, 300), entity_type: entity.type, citation };
}
