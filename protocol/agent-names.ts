/** The agents that code asks for by name. They stand apart from the crew's profiles, whose schemas no page should load. */
export const REVIEWER = "reviewer";
export const SPEC_WRITER = "spec-writer";
export const PLANNER = "planner";
export const IMPROVER = "improver";
