import { Alert, Button, Group, List, Stack, Text, TextInput } from "@mantine/core";
import { IconLock } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";

import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { describePatient } from "../cases/names";
import { Pending } from "../shell/Pending";
import { Problem } from "../shell/Problem";
import { counted, day } from "../shell/words";
import { dismiss } from "./uploads";

const WORD = "erase";

export function ErasePatient({ patient, onClose }: { patient: Schemas["Patient"]; onClose: () => void }) {
  const navigate = useNavigate();
  const params = { path: { id: patient.id } };
  const query = useQuery({
    queryKey: ["erasure", patient.id],
    queryFn: () => unwrap(api.GET("/api/patients/{id}/erasure/", { params })),
    gcTime: 0,
  });
  const [typed, setTyped] = useState("");
  const erasing = useMutation({
    mutationFn: async ({ versions, cases }: Schemas["Reach"]) => {
      await unwrap(
        api.POST("/api/patients/{id}/erasure/", { params, body: { versions: versions.map(({ id }) => id) } }),
      );
      for (const { id } of cases) dismiss(id);
      queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "me" });
      await navigate("/");
    },
    onError: () => query.refetch(),
  });
  const reach = query.data;
  if (!reach) return <Pending query={query} />;

  const kept = reach.cases.filter(({ kept_until }) => kept_until);
  const accessions = (cases: { accession: string }[]) => cases.map(({ accession }) => accession).join(", ");
  return (
    <Stack gap="sm" fz="sm" className="wraps">
      <Text inherit>This erases {describePatient(patient)} for good:</Text>
      <List size="sm">
        <List.Item>
          {counted(reach.cases.length, "case")}, with any reports: {accessions(reach.cases)}
        </List.Item>
        <List.Item>{counted(reach.cells, "cell")}, with their images and karyograms</List.Item>
        {reach.inbox_files.length > 0 && <List.Item>From the inbox: {reach.inbox_files.join(", ")}</List.Item>}
      </List>
      <Text inherit>
        {reach.versions.length
          ? "These data set versions lose images and are marked as incomplete. Their stored exports are deleted."
          : "No data set version holds their images."}
      </Text>
      <List size="sm" hidden={!reach.versions.length}>
        {reach.versions.map(({ id, dataset, number, images }) => (
          <List.Item key={id}>
            {dataset}, version {number}: {counted(images, "image")}
          </List.Item>
        ))}
      </List>
      {reach.shared_with.length > 0 && (
        <Text inherit>
          Other patients' cases hold some of the same files, and keep them: {accessions(reach.shared_with)}.
        </Text>
      )}
      <Text inherit c="dimmed">
        Karyo cannot reach backups, downloaded files or the camera's folder, and trained models keep what they learnt.
        The audit trail records the erasure, without the patient's name or numbers.
      </Text>
      {kept.length > 0 ? (
        <Alert color="orange" icon={<IconLock size={18} />} title="Signed reports block the erasure" p="xs">
          Your lab keeps them for {counted(reach.retention_years, "year")}:{" "}
          {kept.map(({ accession, kept_until }) => `${accession} until ${day(kept_until ?? "")}`).join("; ")}.
        </Alert>
      ) : (
        <TextInput
          label={`Type "${WORD}" to confirm`}
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      {erasing.error && <Problem error={erasing.error} />}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button
          color="red.9"
          disabled={kept.length > 0 || typed.trim().toLowerCase() !== WORD}
          loading={erasing.isPending}
          onClick={() => erasing.mutate(reach)}
        >
          Erase patient
        </Button>
      </Group>
    </Stack>
  );
}
