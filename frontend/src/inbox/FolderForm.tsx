import { Code, Switch, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, explain, type Schemas, unwrap } from "../api/client";
import { refreshCases } from "../cases/queries";
import { Form } from "../shell/Form";

export function FolderForm({ folder, onClose }: { folder: Schemas["WatchedFolder"]; onClose: () => void }) {
  const form = useForm({ initialValues: { enabled: folder.enabled, pattern: folder.pattern } });
  const save = async (body: typeof form.values) => {
    await unwrap(api.PATCH("/api/watched-folder/", { body }));
    await refreshCases();
    onClose();
  };
  return (
    <Form form={form} submit={save} action="Save" onCancel={onClose}>
      <Text size="sm" className="wraps">
        Have the camera's software save to <Code>{folder.path}</Code> on the server, or to a folder within it. Only
        whoever runs the server can change that place. Karyo never changes or deletes a file there.
      </Text>
      <Switch label="Watch this folder" {...form.getInputProps("enabled", { type: "checkbox" })} />
      <TextInput
        label="Naming pattern"
        description="{accession}, {slide}, {culture}, {colony} and {coordinates} stand for those details, * for any text, and / for a folder."
        required
        {...form.getInputProps("pattern")}
      />
      <Trial pattern={form.values.pattern} />
    </Form>
  );
}

function Trial({ pattern: typedPattern }: { pattern: string }) {
  const [typedName, setName] = useState("");
  const [pattern] = useDebouncedValue(typedPattern, 250);
  const [name] = useDebouncedValue(typedName.trim(), 250);
  const { data, error } = useQuery({
    queryKey: ["cases", "trial", pattern, name],
    queryFn: () => unwrap(api.POST("/api/watched-folder/trial/", { body: { pattern, name } })),
    enabled: name !== "",
  });
  const place = Object.entries(data?.place ?? {}).map(([detail, value]) => `, ${detail} ${value}`);
  return (
    <>
      <TextInput
        label="Try a file's name"
        placeholder="BM-2718_A_007.tif"
        value={typedName}
        onChange={(event) => setName(event.currentTarget.value)}
      />
      <Text size="sm" role="status" mih="1lh" className="wraps">
        {error && explain(error)}
        {data &&
          (data.case ? `It goes to ${data.case.accession}${place.join("")}.` : `It waits in the inbox. ${data.reason}`)}
      </Text>
    </>
  );
}
