import { Button, Checkbox, FileButton, Group, Modal, Table, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconFileImport } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";

import { useMe } from "../account/me";
import { api, unwrap } from "../api/client";
import { Hint } from "../datasets/parts";
import { Form } from "../shell/Form";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { complain } from "../shell/Problem";
import { moment } from "../shell/words";
import { To } from "../training/parts";
import { percent } from "../training/words";
import { Live } from "./Live";
import { ModelState, ORIGINS } from "./ModelState";
import { type Model, modelListQuery, refreshModels } from "./queries";
import { sendModel } from "./send";

export function ModelsPage() {
  const query = useQuery(modelListQuery);
  const [ticked, setTicked] = useState<Model[]>([]);
  const [joining, setJoining] = useState(false);
  const isAdmin = useMe().role === "admin";
  if (!query.data) return <Pending query={query} />;

  const others = (model: Model) => ticked.filter(({ id }) => id !== model.id);
  return (
    <Page
      title="Models"
      actions={
        isAdmin && (
          <>
            <Button variant="default" disabled={ticked.length < 2} onClick={() => setJoining(true)}>
              Join the ticked models
            </Button>
            <Import />
          </>
        )
      }
    >
      <Live canChange={isAdmin} />
      <List columns={["Model", "State", "Origin", "Networks", "Images seen", "Added"]} lastIsOptional>
        {query.data.map((model) => (
          <Table.Tr key={model.id}>
            <Table.Td className="wraps">
              <Group gap="sm" wrap="nowrap">
                {isAdmin && (
                  <Checkbox
                    size="xs"
                    aria-label={`Tick ${model.name}`}
                    disabled={!model.usable}
                    checked={ticked.some(({ id }) => id === model.id)}
                    onChange={({ target }) => setTicked(target.checked ? [...others(model), model] : others(model))}
                  />
                )}
                <div>
                  <To path={`/models/${model.id}`} bold>
                    {model.name}
                  </To>
                  {model.error && <Text size="xs">{model.error}</Text>}
                </div>
              </Group>
            </Table.Td>
            <Table.Td>
              <ModelState of={model} />
            </Table.Td>
            <Table.Td>{ORIGINS[model.origin]}</Table.Td>
            <Table.Td>{model.digest && model.networks.length}</Table.Td>
            <Table.Td>{model.digest && model.images.toLocaleString()}</Table.Td>
            <Table.Td c="dimmed">{moment(model.created_at)}</Table.Td>
          </Table.Tr>
        ))}
      </List>
      <Modal opened={joining} onClose={() => setJoining(false)} title="Join into an ensemble">
        <JoinForm models={ticked} onCancel={() => setJoining(false)} />
      </Modal>
    </Page>
  );
}

function Import() {
  const [sent, setSent] = useState(0);
  const reset = useRef<() => void>(null);
  const sending = useMutation({
    mutationFn: (file: File) => sendModel(file, setSent),
    onMutate: () => setSent(0),
    onError: complain,
    onSettled: () => {
      reset.current?.();
      return refreshModels();
    },
  });
  return (
    <FileButton accept=".karyo" resetRef={reset} onChange={(file) => file && sending.mutate(file)}>
      {(props) => (
        <Button variant="default" leftSection={<IconFileImport size={16} />} disabled={sending.isPending} {...props}>
          {sending.isPending ? `Uploading: ${percent(sent)}` : "Import a model"}
        </Button>
      )}
    </FileButton>
  );
}

function JoinForm({ models, onCancel }: { models: Model[]; onCancel: () => void }) {
  const navigate = useNavigate();
  const form = useForm({ initialValues: { name: "" } });
  const join = async ({ name }: typeof form.values) => {
    const joined = await unwrap(api.POST("/api/models/join/", { body: { name, models: models.map(({ id }) => id) } }));
    await navigate(`/models/${joined.id}`);
  };
  return (
    <Form form={form} submit={join} action="Join" onCancel={onCancel}>
      <Hint>
        The classifiers of these {models.length} models vote by the sum rule. Chromosomes are found by the one that you
        ticked first, “{models[0]?.name}”.
      </Hint>
      <TextInput label="Name" required data-autofocus {...form.getInputProps("name")} />
    </Form>
  );
}
