import { OctagonPause, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Halt } from "../../protocol/policy.ts";
import { useMe } from "../shell/me.ts";
import { ActionButton } from "../ui/Button.tsx";
import { DialogButton } from "../ui/Dialog.tsx";
import { Input } from "../ui/Field.tsx";
import { Form } from "../ui/Form.tsx";
import { sentence } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

interface HaltButtonProps {
  what: string;
  halt: (reason: string | undefined) => Promise<unknown>;
}

export function HaltButton({ what, halt }: HaltButtonProps) {
  return (
    <DialogButton title={`Halt ${what}`} button={{ icon: OctagonPause, children: "Halt" }}>
      {(close) => (
        <Form
          submit="Halt"
          onCancel={close}
          onSubmit={(fields) => halt(fields.text("reason") || undefined).then(close)}
        >
          <p>No new run starts until someone resumes. Live runs go on; stop one from its ticket.</p>
          <Input name="reason" label="Reason" hint="Shown to everyone, and on each job that waits." autoFocus />
        </Form>
      )}
    </DialogButton>
  );
}

interface HaltNoticeProps {
  halt: Halt;
  resume: () => Promise<unknown>;
  /** What to do before resuming. */
  remedy?: ReactNode;
}

export function HaltNotice({ halt, resume, remedy }: HaltNoticeProps) {
  const everywhere = halt.source === "workspace";
  const { canEdit, canHaltAll } = useMe();
  const button = (everywhere ? canHaltAll : canEdit) && (
    <ActionButton icon={Play} action={resume}>
      {everywhere ? "Resume all" : "Resume"}
    </ActionButton>
  );
  return (
    <Notice
      aspect="stop"
      title={everywhere ? "Every board is halted." : "This board is halted."}
      action={
        remedy ? (
          <div className="row">
            {remedy}
            {button}
          </div>
        ) : (
          button
        )
      }
    >
      {sentence(halt.reason)}{" "}
      <span className="soft">
        By {halt.by.name}, <Time at={halt.since} />
        {halt.until && (
          <>
            ; it lifts <Time at={halt.until} />
          </>
        )}
        .
      </span>
    </Notice>
  );
}
