import { Button, Modal, NumberInput, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { Form } from "../shell/Form";
import { counted } from "../shell/words";

export function Retention() {
  const [opened, { open, close }] = useDisclosure();
  const query = useQuery({ queryKey: ["retention"], queryFn: () => unwrap(api.GET("/api/retention/")) });
  if (!query.data) return null;
  const save = async (body: Schemas["Retention"]) => {
    await unwrap(api.PUT("/api/retention/", { body }));
    await query.refetch();
    close();
  };
  return (
    <>
      <Button variant="default" onClick={open}>
        Retention: {counted(query.data.years, "year")}
      </Button>
      <Modal opened={opened} onClose={close} title="Retention of signed reports">
        <Fields initial={query.data} save={save} onCancel={close} />
      </Modal>
    </>
  );
}

interface Props {
  initial: Schemas["Retention"];
  save: (body: Schemas["Retention"]) => Promise<void>;
  onCancel: () => void;
}

function Fields({ initial, save, onCancel }: Props) {
  const form = useForm({ initialValues: initial });
  return (
    <Form form={form} submit={save} action="Save" onCancel={onCancel}>
      <Text size="sm">
        For this long after a case's latest signature, nobody can delete it or erase its patient. Karyo deletes nothing
        by itself afterwards. Set the period that applies to your lab.
      </Text>
      <NumberInput
        label="Years"
        required
        min={0}
        allowDecimal={false}
        data-autofocus
        {...form.getInputProps("years")}
      />
    </Form>
  );
}
