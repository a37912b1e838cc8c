import { PasswordInput, TextInput } from "@mantine/core";
import { matchesField, useForm } from "@mantine/form";
import { useState } from "react";

import { api, ApiError, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { Form } from "../shell/Form";
import { CodeInput } from "./CodeInput";
import { meQuery, signedIn } from "./me";
import { NewPasswordInput } from "./NewPasswordInput";

/** It grows by the fields that the server asks for once the password is right. */
export function SignInForm({ onSignedIn }: { onSignedIn?: () => void }) {
  const [asked, setAsked] = useState<{ username: string; code?: boolean; password?: boolean }>();
  const form = useForm({
    initialValues: {
      username: queries.getQueryData(meQuery.queryKey)?.username ?? "",
      password: "",
      new_password: "",
      repeated: "",
      code: "",
    },
    validate: { repeated: matchesField("new_password", "The two passwords differ.") },
  });
  const needs = asked?.username === form.values.username ? asked : undefined;
  const submit = async ({ username, password, new_password, code }: typeof form.values) => {
    try {
      signedIn(await unwrap(api.POST("/api/session/", { body: { username, password, new_password, code } })));
      onSignedIn?.();
    } catch (error) {
      const refusal = error instanceof ApiError && error.code;
      if (refusal === "code_needed") setAsked({ ...needs, username, code: true });
      else if (refusal === "new_password_needed") setAsked({ ...needs, username, password: true });
      else throw error;
    }
  };
  return (
    <Form form={form} submit={submit} action="Sign in">
      <TextInput label="Username" autoComplete="username" required autoFocus {...form.getInputProps("username")} />
      <PasswordInput
        label="Password"
        autoComplete="current-password"
        required
        data-autofocus
        {...form.getInputProps("password")}
      />
      {needs?.password && (
        <>
          <NewPasswordInput
            label="New password"
            description="An admin chose the one above. Replace it with your own, of at least 10 characters."
            autoFocus
            {...form.getInputProps("new_password")}
          />
          <NewPasswordInput label="New password again" description={null} {...form.getInputProps("repeated")} />
        </>
      )}
      {needs?.code && <CodeInput autoFocus {...form.getInputProps("code")} />}
    </Form>
  );
}
