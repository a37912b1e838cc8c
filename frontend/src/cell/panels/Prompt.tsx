import { Button, Group, Modal, TextInput } from "@mantine/core";
import { useState } from "react";

import { ChangeEntry } from "../../review/ChangeEntry";
import type { Question } from "../editor";

const MAX_LENGTH = 200;

export function Prompt({ question, caseId, close }: { question: Question; caseId: number; close: () => void }) {
  const { title, value, chromosome } = question;
  const [text, setText] = useState(value);
  function answer(given: string) {
    question.answer(given);
    close();
  }
  return (
    <Modal
      opened
      onClose={close}
      title={title}
      withOverlay={false}
      shadow="xl"
      returnFocus={false}
      closeButtonProps={{ "aria-label": "Close" }}
      // Over the spread, so that the chromosome stays in view beside its ideogram.
      styles={chromosome && { inner: { justifyContent: "start" } }}
    >
      {chromosome ? (
        <ChangeEntry caseId={caseId} name={title} action="Save" chromosome={chromosome} value={value} onDone={answer} />
      ) : (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            answer(text.trim());
          }}
        >
          <Group wrap="nowrap" gap="xs">
            <TextInput
              data-autofocus
              autoFocus
              flex={1}
              aria-label={title}
              placeholder={question.placeholder}
              maxLength={MAX_LENGTH}
              spellCheck={false}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <Button type="submit">Save</Button>
          </Group>
        </form>
      )}
    </Modal>
  );
}
