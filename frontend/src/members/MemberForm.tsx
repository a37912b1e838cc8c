import { Checkbox, Group, Input, Radio, Stack, Switch, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";

import { NewPasswordInput } from "../account/NewPasswordInput";
import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { Form } from "../shell/Form";
import { ROLES } from "./roles";

/** Changes `member`, or adds one. */
export function MemberForm({ member, onClose }: { member?: Schemas["Member"]; onClose: () => void }) {
  const form = useForm({
    initialValues: {
      name: member?.name ?? "",
      username: member?.username ?? "",
      password: "",
      role: member?.role ?? "technologist",
      can_check: member?.can_check ?? false,
      can_sign: member?.can_sign ?? false,
      is_active: member?.is_active ?? true,
      reset_two_factor: false,
    },
  });
  const viewer = form.values.role === "viewer";
  const submit = async ({ username, password, is_active, reset_two_factor, ...rest }: typeof form.values) => {
    const common = { ...rest, ...(viewer && { can_check: false, can_sign: false }) };
    await unwrap(
      member
        ? api.PATCH("/api/members/{id}/", {
            params: { path: { id: member.id } },
            body: { ...common, is_active, reset_two_factor, password: password || undefined },
          })
        : api.POST("/api/members/", { body: { ...common, username, password, password_is_temporary: true } }),
    );
    await queries.invalidateQueries();
    onClose();
  };
  const grant = (name: "can_check" | "can_sign", label: string) => (
    <Checkbox
      label={label}
      disabled={viewer}
      {...form.getInputProps(name, { type: "checkbox" })}
      checked={form.values[name] && !viewer}
    />
  );
  return (
    <Form form={form} submit={submit} action={member ? "Save" : "Add member"} onCancel={onClose}>
      <Group grow align="flex-start">
        <TextInput label="Name" required data-autofocus autoComplete="off" {...form.getInputProps("name")} />
        <TextInput
          label="Username"
          required
          disabled={!!member}
          autoComplete="off"
          {...form.getInputProps("username")}
        />
      </Group>
      <NewPasswordInput
        label={member ? "New password" : "Password"}
        description={
          member
            ? "Leave it empty to keep the current one. A new one ends their logins, revokes their tokens, and works once."
            : "At least 10 characters. They replace it when they first sign in."
        }
        required={!member}
        {...form.getInputProps("password")}
      />
      {member?.two_factor && (
        <Checkbox
          label="Turn off their two-factor sign-in"
          description="For a lost phone. They can turn it on again."
          {...form.getInputProps("reset_two_factor", { type: "checkbox" })}
        />
      )}
      <Radio.Group label="Role" {...form.getInputProps("role")}>
        <Stack gap="xs" mt={6}>
          {Object.entries(ROLES).map(([role, { name, may }]) => (
            <Radio key={role} value={role} label={name} description={may} />
          ))}
        </Stack>
      </Radio.Group>
      <Input.Wrapper label="Grants" labelElement="div" description="No role includes these.">
        <Group mt={8}>
          {grant("can_check", "May check cases")}
          {grant("can_sign", "May sign cases")}
        </Group>
      </Input.Wrapper>
      {member && (
        <Switch
          mt="xs"
          label="Active"
          description="A deactivated member cannot sign in or use tokens. Their work keeps their name."
          {...form.getInputProps("is_active", { type: "checkbox" })}
        />
      )}
    </Form>
  );
}
