declare module "virtual:automation-forms" {
  export const forms: import("./derive.ts").Forms;
}
