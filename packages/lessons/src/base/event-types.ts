export const DISMISSAL_EVENT = 'memory.lesson.dismissed';
export const REFLECTION_EVENT = 'memory.reflection.completed';
