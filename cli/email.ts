import { limits } from "../protocol/limits.ts";
import { Refusal, refuse } from "../protocol/refusal.ts";
import { fileSize } from "../protocol/words.ts";
import { readBytes } from "./body.ts";
import { connect } from "./connection.ts";
import { findLastingCredentials, type Place } from "./credentials.ts";
import { explain } from "./explain.ts";
import { show, showFailure } from "./output.ts";

/** From sysexits.h, by which a mail server chooses between bouncing a message and keeping it. */
const EX_DATAERR = 65;
const EX_TEMPFAIL = 75;

/** Only a fault of the message itself bounces it. A wrong token or address can be mended while the mail waits. */
export async function deliverEmail(file: string | undefined, { to, ...place }: Place & { to?: string }): Promise<void> {
  try {
    const content = await readBytes(file ?? "-", limits.messageBytes);
    if (!content) throw refuse("too-large", `A message may have ${fileSize(limits.messageBytes)} at most.`);
    const receipt = await connect(findLastingCredentials(place)).deliverEmail({ to, content });
    show(receipt, `Message ${receipt.id} ${receipt.isRepeat ? "was stored before" : "is stored"}. ${receipt.reason}`);
  } catch (error) {
    showFailure(explain(error), error);
    const isFinal = error instanceof Refusal && (error.is("too-large") || error.is("invalid-input"));
    process.exitCode = isFinal ? EX_DATAERR : EX_TEMPFAIL;
  }
}
