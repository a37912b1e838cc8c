import { Code, Group, Image, PasswordInput, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { Form } from "../shell/Form";
import { Pending } from "../shell/Pending";
import { CodeInput } from "./CodeInput";
import { meQuery, useMe } from "./me";

/** Turns the member's second factor on or off. */
export function TwoFactor({ onClose }: { onClose: () => void }) {
  const on = useMe().two_factor;
  const form = useForm({ initialValues: { code: "", password: "" } });
  const offer = useQuery({
    queryKey: ["two-factor"],
    queryFn: () => unwrap(api.GET("/api/me/two-factor/")),
    enabled: !on,
    // Each answer is another secret, and the first may already be in the app.
    staleTime: "static",
    gcTime: 0,
  });
  if (!on && !offer.data) return <Pending query={offer} />;

  const { secret = "", picture } = offer.data ?? {};
  const submit = async ({ code, password }: typeof form.values) => {
    await unwrap(
      on
        ? api.POST("/api/me/two-factor/off/", { body: { password } })
        : api.PUT("/api/me/two-factor/", { body: { secret, code, password } }),
    );
    notifications.show({ message: `Two-factor sign-in is ${on ? "off" : "on"}.` });
    onClose();
    await queries.invalidateQueries(meQuery);
  };
  return (
    <Form form={form} submit={submit} action={on ? "Turn off" : "Turn on"} onCancel={onClose}>
      {on ? (
        <Text size="sm">It is on: signing in takes your password and a code from your authenticator app.</Text>
      ) : (
        <>
          <Group wrap="nowrap" align="flex-start">
            <Image src={picture} alt="The key as a QR code" w={180} h={180} flex="none" />
            <Stack gap="xs">
              <Text size="sm">Scan this with an authenticator app, or type this key into it:</Text>
              <Code aria-label="Key">{secret.replace(/.{4}(?!$)/g, "$& ")}</Code>
              <Text size="xs" c="dimmed">
                If you lose the phone, an admin of your lab can let you in.
              </Text>
            </Stack>
          </Group>
          <CodeInput autoFocus {...form.getInputProps("code")} />
        </>
      )}
      <PasswordInput label="Password" autoComplete="current-password" required {...form.getInputProps("password")} />
    </Form>
  );
}
