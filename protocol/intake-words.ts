/** Names that the outside world sees or sends, apart from the schemas so that the dashboard can show them. */

/** With a column's name after it, the label on an issue that shows where its ticket is. */
export const STAGE_PREFIX = "signalbox:";

/** As it names itself in an `Authentication-Results` header. */
export const CLOUDFLARE_SERVER = "mx.cloudflare.net";
