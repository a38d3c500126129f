/** Each tab's name, and its address under the board's. */
export const boardTabs = {
  Tickets: "",
  Runs: "/runs",
  Cycles: "/cycles",
  Insight: "/insight",
  Lessons: "/lessons",
  Automations: "/automations",
  Ledger: "/ledger",
  Monitors: "/monitors",
  Runners: "/runners",
  Settings: "/settings",
};
