import { ActionIcon, Menu, Modal } from "@mantine/core";
import {
  IconDatabase,
  IconDots,
  IconHistory,
  IconPencil,
  IconTrash,
  IconUserCheck,
  IconUserX,
} from "@tabler/icons-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";

import { useMe } from "../account/me";
import { api, type Schemas, unwrap } from "../api/client";
import { CaseForm } from "../cases/CaseForm";
import { type Case, refreshCases } from "../cases/queries";
import { CaseTermsForm } from "../datasets/CaseTermsForm";
import { Confirm } from "../shell/Confirm";
import { complain } from "../shell/Problem";
import { counted } from "../shell/words";
import { ErasePatient } from "./ErasePatient";
import { dismiss } from "./uploads";

export function CaseMenu({ of }: { of: Case }) {
  const [dialog, setDialog] = useState<"edit" | "terms" | "delete" | "erase">();
  const me = useMe();
  const navigate = useNavigate();
  const close = () => setDialog(undefined);
  const params = { path: { id: of.id } };
  const save = async (body: Schemas["PatchedCaseRequest"]) => {
    await unwrap(api.PATCH("/api/cases/{id}/", { params, body }));
    await refreshCases();
    close();
  };
  const remove = async () => {
    await unwrap(api.DELETE("/api/cases/{id}/", { params }));
    dismiss(of.id);
    await navigate("/");
  };
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="default" size="input-sm" aria-label="Case actions">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {of.assignee !== me.id && of.stage !== "signed" && (
            <Menu.Item
              leftSection={<IconUserCheck size={16} />}
              onClick={() => void save({ assignee: me.id }).catch(complain)}
            >
              Assign to me
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={<IconPencil size={16} />}
            disabled={of.stage === "signed"}
            onClick={() => setDialog("edit")}
          >
            Edit details
          </Menu.Item>
          <Menu.Item leftSection={<IconDatabase size={16} />} onClick={() => setDialog("terms")}>
            Use in data sets
          </Menu.Item>
          {me.role === "admin" && (
            <Menu.Item leftSection={<IconHistory size={16} />} component={Link} to={`/audit?case=${of.id}`}>
              Audit trail
            </Menu.Item>
          )}
          <Menu.Divider />
          <Menu.Item leftSection={<IconTrash size={16} />} onClick={() => setDialog("delete")}>
            Delete case
          </Menu.Item>
          {me.role === "admin" && (
            <Menu.Item leftSection={<IconUserX size={16} />} onClick={() => setDialog("erase")}>
              Erase the patient…
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={dialog === "edit"} onClose={close} title="Edit details" size="lg" closeOnClickOutside={false}>
        <CaseForm initial={of} action="Save" save={save} onCancel={close} />
      </Modal>
      <Modal opened={dialog === "terms"} onClose={close} title="Use in data sets">
        <CaseTermsForm caseId={of.id} onClose={close} />
      </Modal>
      <Modal opened={dialog === "erase"} onClose={close} title="Erase the patient" size="lg">
        <ErasePatient patient={of.patient} onClose={close} />
      </Modal>
      {dialog === "delete" && (
        <Confirm title={`Delete ${of.accession}?`} action="Delete case" run={remove} onClose={close}>
          The case is deleted with its {counted(of.cell_count, "cell")}, their images and all corrections. This cannot
          be undone.
        </Confirm>
      )}
    </>
  );
}
