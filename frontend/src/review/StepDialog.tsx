import { Modal, PasswordInput, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactNode, useState } from "react";

import { Form } from "../shell/Form";
import { change, type Review } from "./queries";

interface Values {
  digest: string;
  reason: string;
  text: string;
  password: string;
}

interface Props {
  id: number;
  review: Review;
  title: string;
  action: string;
  /** The fields to show, with their labels. */
  ask: Partial<Record<"reason" | "text" | "password", string>>;
  send: (values: Values) => Parameters<typeof change>[1];
  onClose: () => void;
  children: ReactNode;
}

/** Takes one step of the review, on the case as it was when the dialog opened. */
export function StepDialog({ id, review, title, action, ask, send, onClose, children }: Props) {
  const [digest] = useState(review.digest);
  const form = useForm({ initialValues: { reason: "", text: "", password: "" } });
  const written = form.isDirty("reason") || form.isDirty("text");
  async function submit(values: typeof form.values) {
    await change(id, send({ ...values, digest }));
    onClose();
  }
  return (
    <Modal opened onClose={onClose} title={title} size={520} closeOnClickOutside={false} closeOnEscape={!written}>
      <Form form={form} action={action} submit={submit} onCancel={onClose}>
        <Text size="sm" component="div">
          {children}
        </Text>
        {(["reason", "text"] as const).map(
          (name) =>
            ask[name] && (
              <Textarea
                key={name}
                label={ask[name]}
                autosize
                minRows={2}
                data-autofocus
                {...form.getInputProps(name)}
              />
            ),
        )}
        {ask.password && (
          <PasswordInput label={ask.password} autoComplete="off" data-autofocus {...form.getInputProps("password")} />
        )}
      </Form>
    </Modal>
  );
}
