/** Where the control plane answers KittyClaw's routes, for a run's token. A runner's relay puts their paths under it. */
export const KITTYCLAW_PATH = "/api/kittyclaw";
