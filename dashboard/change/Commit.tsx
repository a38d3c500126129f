import { shortCommit } from "../ui/format.ts";

export const Commit = ({ hash }: { hash: string }) => <code title={hash}>{shortCommit(hash)}</code>;
