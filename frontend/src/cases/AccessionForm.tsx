import { Alert, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { IconUserCheck } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { Form } from "../shell/Form";
import { describePatient, SPECIMENS } from "./names";
import { caseByAccession } from "./queries";

interface Props {
  action: string;
  send: (body: { accession: string }) => Promise<void>;
  onCancel: () => void;
}

/** Asks for a case, and shows whose it is before an image goes there. */
export function AccessionForm({ action, send, onCancel }: Props) {
  const form = useForm({ initialValues: { accession: "" } });
  const typed = form.values.accession.trim();
  const [accession] = useDebouncedValue(typed, 150);
  const found = useQuery({ ...caseByAccession(accession), enabled: accession !== "" }).data;
  return (
    <Form form={form} submit={send} action={action} onCancel={onCancel}>
      <TextInput
        label="Accession number"
        required
        autoComplete="off"
        data-autofocus
        {...form.getInputProps("accession")}
      />
      {found && accession === typed && (
        <Alert icon={<IconUserCheck size={18} />} p="xs" role="status">
          {SPECIMENS[found.specimen]} of {describePatient(found.patient)}
        </Alert>
      )}
    </Form>
  );
}
