import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button, type ButtonProps } from "./Button.tsx";
import { Form } from "./Form.tsx";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A click outside does not close it, since that would throw away what was typed. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  return (
    <ModalOverlay className="scrim" isOpen onOpenChange={onClose}>
      <Modal className="dialog" data-wide={wide}>
        <AriaDialog className="stack">
          <div className="row">
            <Heading slot="title" className="grow">
              {title}
            </Heading>
            <Button look="quiet" icon={X} label="Close" onClick={onClose} />
          </div>
          {children}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

interface DialogButtonProps extends Pick<DialogProps, "title" | "wide"> {
  button: ButtonProps;
  children: (close: () => void) => ReactNode;
}

export function DialogButton({ button, children, ...dialog }: DialogButtonProps) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {open && (
        <Dialog {...dialog} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}

interface ConfirmProps {
  button: ButtonProps;
  question: string;
  consequence: string;
  verb: string;
  action: () => Promise<unknown>;
}

/** Asks before something that cannot be undone. */
export function ConfirmButton({ button, question, consequence, verb, action }: ConfirmProps) {
  return (
    <DialogButton button={button} title={question}>
      {(close) => (
        <Form submit={verb} look="danger" onCancel={close} onSubmit={() => action().then(close)}>
          <p>{consequence}</p>
        </Form>
      )}
    </DialogButton>
  );
}
