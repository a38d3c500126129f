declare module "virtual:routes" {
  export const routes: typeof import("../../protocol/operations.ts").routes;
}
