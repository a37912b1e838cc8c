import { Alert, Button, Group, Modal, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useEffect } from "react";
import { useBlocker } from "react-router";

import { explain } from "../api/client";
import type { Review } from "./queries";
import type { Writing } from "./useWriting";

/** Says why a text is not saved, and holds the page until it is. */
export function Saving({ review, writing }: { review: Review; writing: Writing }) {
  const { unsaved, error, conflicts } = writing;
  const blocker = useBlocker(unsaved);
  useWindowEvent("beforeunload", (event) => unsaved && event.preventDefault());
  useEffect(() => {
    if (!unsaved) blocker.proceed?.();
  }, [unsaved, blocker]);

  const stuck = !!error || conflicts.length > 0;
  return (
    <>
      {conflicts.map((field) => (
        <Alert key={field} color="orange" p="xs" title={`Someone else changed the ${field.replace("_", " ")}`}>
          {typeof review.written[field] === "string" && (
            <Text size="sm" className="review-text">
              Theirs: {review.written[field] || "(blank)"}
            </Text>
          )}
          <Group gap="xs" mt="xs">
            <Button size="compact-sm" variant="default" onClick={() => writing.keepMine(field)}>
              Keep mine
            </Button>
            <Button size="compact-sm" variant="default" onClick={() => writing.takeTheirs(field)}>
              Take theirs
            </Button>
          </Group>
        </Alert>
      ))}
      {stuck && !conflicts.length && (
        <Alert color="red" p="xs" title="Your text is not saved yet">
          {explain(error)}
        </Alert>
      )}
      {stuck && blocker.state === "blocked" && (
        <Modal opened onClose={blocker.reset} title="Leave without saving?">
          <Text size="sm">What you last wrote has not reached the server.</Text>
          <Group justify="flex-end" gap="xs" mt="md">
            <Button variant="default" onClick={blocker.reset} data-autofocus>
              Stay
            </Button>
            <Button color="red.9" onClick={blocker.proceed}>
              Discard my text
            </Button>
          </Group>
        </Modal>
      )}
    </>
  );
}
