// The built-in lessons, fetched with the study pages. The build fills them in.

declare const LESSONS: string;

export const lessons = (): unknown => JSON.parse(LESSONS);
