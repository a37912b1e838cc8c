import { Button, Code, FileButton, Group, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";

import { api, unwrap } from "../api/client";
import { Hint, Section } from "../datasets/parts";
import { at } from "../datasets/queries";
import { asForm } from "../models/send";
import { complain } from "../shell/Problem";
import { backbonesQuery, refreshRuns } from "./queries";
import { megabytes } from "./words";

export function Backbones() {
  const { data } = useQuery(backbonesQuery);
  const reset = useRef<() => void>(null);
  const after = { onSuccess: refreshRuns, onError: complain };
  const adding = useMutation({
    mutationFn: (file: File) => unwrap(api.POST("/api/backbones/", asForm({ file }))),
    onSettled: () => reset.current?.(),
    ...after,
  });
  const deleting = useMutation({
    mutationFn: (id: number) => unwrap(api.DELETE("/api/backbones/{id}/", at(id))),
    ...after,
  });
  return (
    <Section title="Backbone weights">
      <Group justify="space-between" wrap="nowrap">
        <Hint>
          The ensembles start from ImageNet weights, which the worker downloads. Without internet access, fetch
          model.safetensors from huggingface.co/timm elsewhere, add it here, and choose it in the run.
        </Hint>
        <FileButton accept=".safetensors" resetRef={reset} onChange={(file) => file && adding.mutate(file)}>
          {(props) => (
            <Button variant="default" flex="none" loading={adding.isPending} {...props}>
              Add a file
            </Button>
          )}
        </FileButton>
      </Group>
      {data?.map(({ id, name, digest, size }) => (
        <Group key={id} gap="sm">
          <Text size="sm" className="wraps">
            {name} <Code>{digest.slice(0, 8)}</Code> {megabytes(size)}
          </Text>
          <Button variant="subtle" size="compact-xs" aria-label={`Delete ${name}`} onClick={() => deleting.mutate(id)}>
            Delete
          </Button>
        </Group>
      ))}
    </Section>
  );
}
