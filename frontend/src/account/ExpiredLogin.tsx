import { Modal } from "@mantine/core";
import { useIdle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useMatch } from "react-router";

import { hasStatus } from "../api/client";
import { queries } from "../api/queries";
import { INPUTS } from "./activity";
import { meQuery, useMe } from "./me";
import { SignInForm } from "./SignInForm";

const CHECK_MS = 30_000;

/**
 * Asks for the password over the current page, whose forms keep what was typed. After idle time it hides the page too.
 * Someone at work on a cell is not interrupted: their edits wait, under a notice of their own.
 */
export function ExpiredLogin() {
  const { error } = useQuery({ ...meQuery, refetchInterval: CHECK_MS, refetchIntervalInBackground: true });
  const idle = useIdle(useMe().idle_minutes * 60_000, { events: [...INPUTS], initialState: false });
  const onCell = useMatch("/cells/:cellId");
  const [locked, setLocked] = useState(false);
  if (locked ? !error : idle && error) setLocked(!locked);
  return (
    <Modal
      opened={locked || (hasStatus(error, 401) && !onCell)}
      onClose={() => undefined}
      withCloseButton={false}
      title="Your login has expired"
      size="sm"
      zIndex={1000}
      overlayProps={locked ? { bg: "var(--mantine-color-body)" } : { blur: 8 }}
    >
      <SignInForm onSignedIn={() => void queries.invalidateQueries()} />
    </Modal>
  );
}
