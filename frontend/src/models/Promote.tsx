import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, ApiError, type Schemas, unwrap } from "../api/client";
import { Caution } from "../datasets/parts";
import { at } from "../datasets/queries";
import { Problem } from "../shell/Problem";
import { type Model, refreshModels } from "./queries";

/** Asks once; and again, with the server's concerns, if the model is worse or untried. */
export function Promote({ model }: { model: Model }) {
  const [open, setOpen] = useState(false);
  const [concerns, setConcerns] = useState<string[]>();
  const promoting = useMutation({
    mutationFn: async () => {
      try {
        await unwrap(api.POST("/api/models/{id}/promote/", { ...at(model.id), body: { confirmed: !!concerns } }));
        await refreshModels();
      } catch (error) {
        if (!(error instanceof ApiError) || (error.body as Schemas["Error"]).code !== "unconfirmed") throw error;
        setConcerns(error.message.split("\n"));
      }
    },
  });
  const close = () => {
    setOpen(false);
    setConcerns(undefined);
    promoting.reset();
  };
  const cancel = (
    <Button variant="default" onClick={close} data-autofocus>
      Cancel
    </Button>
  );
  const go = { loading: promoting.isPending, onClick: () => promoting.mutate() };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Promote</Button>
      <Modal opened={open} onClose={close} title={concerns ? "Promote it in spite of this?" : "Make this model live?"}>
        <Stack>
          {concerns?.map((text, at) => <Caution key={at}>{text}</Caution>)}
          <Text size="sm" className="wraps">
            “{model.name}” will analyse every new cell. Cells that are already analysed stay as they are. The promotion
            enters the audit trail, and can be rolled back.
          </Text>
          {promoting.error && <Problem error={promoting.error} />}
          {/* The second question has its button elsewhere, so that a double click cannot answer it. */}
          <Group justify={concerns ? "space-between" : "flex-end"} gap="xs">
            {concerns && (
              <Button color="red.9" {...go}>
                Promote anyway
              </Button>
            )}
            {cancel}
            {!concerns && <Button {...go}>Make it live</Button>}
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
