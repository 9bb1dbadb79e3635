// The lessons and the examples, fetched when one is first wanted. The build fills them in.

declare const LESSONS: string;
declare const EXAMPLES: string;

export const lessons = (): unknown => JSON.parse(LESSONS);
/** The text of each, by its path. */
export const examples: Record<string, string> = JSON.parse(EXAMPLES);
