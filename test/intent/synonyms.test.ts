import { expect, test } from "vitest";
import { actionOf } from "../support/verdicts.ts";

test.each([
  ["sed *", "gsed -n p notes.txt", "deny"],
  ["sed -i *", "/opt/homebrew/bin/gsed --in-place s/a/b/ notes.txt", "deny"],
  ["sed -i *", "gsed -n p notes.txt", "allow"],
  ["gsed *", "sed -n p notes.txt", "allow"],
  ["awk *", "gawk 1 notes.txt", "deny"],
  ["awk *", "mawk 1 notes.txt", "deny"],
  ["awk *", "nawk 1 notes.txt", "deny"],
  ["grep *", "gegrep a notes.txt", "deny"],
  ["cat *", "gcat notes.txt", "deny"],
  ["sha256sum *", "gsha256sum notes.txt", "deny"],
  ["rm -rf *", "grm -fr build", "deny"],
  ["rm -rf *", "genv A=1 gnice rm -rf build", "deny"],
  ["chmod -R *", "gchmod --recursive 777 src", "deny"],
  ["find * -delete", "gfind build -delete", "deny"],
  ["make deploy *", "gmake build deploy", "deny"],
  ["tar *", "bsdtar -tf notes.txt", "deny"],
  ["fd *", "fdfind a", "deny"],
  ["bat *", "batcat notes.txt", "deny"],
  ["node *", "nodejs src/app.js", "deny"],
  ["yarn run release *", "yarnpkg release", "deny"],
  ["yarn release *", "yarnpkg release", "deny"],
  ["gradle publish *", "./gradlew publish", "deny"],
  ["it *", "git status", "allow"],
  ["zip *", "gzip notes.txt", "allow"],

  ["python *", "python3.12 src/app.js", "deny"],
  ["python3 *", "python src/app.js", "deny"],
  ["python2 *", "python3 src/app.js", "allow"],
  ["python3.8 *", "python3.12 src/app.js", "allow"],
  ["pip3 uninstall *", "pip uninstall x", "deny"],
  ["./gradlew publish *", "gradle publish", "deny"],
  ["apt install *", "apt-get install x", "deny"],

  ["mvn deploy *", "./mvnw -pl core clean deploy", "deny"],
  ["mvn deploy *", "mvn -pl deploy test", "allow"],
  ["gradle publish *", "./gradlew clean :core:publish", "deny"],
  ["gradle publish *", "./gradlew publishToMavenLocal", "allow"],
  ["sbt publish *", "sbt clean core/publish", "deny"],
  ["rake db:reset *", "rake db:drop db:reset", "deny"],
  ["rails db:drop *", "bin/rails db:migrate db:drop", "deny"],
  ["rails destroy *", "rails generate job destroy", "allow"],
  ["just deploy *", "just build deploy", "deny"],
  ["turbo run deploy *", "turbo build deploy", "deny"],

  ["python manage.py flush *", "./manage.py flush", "deny"],
  ["python manage.py flush *", "uv run manage.py flush", "deny"],
  ["python manage.py flush *", "poetry run python3 ./manage.py flush --noinput", "deny"],
  ["python manage.py flush *", "./manage.py test flush", "allow"],
  ["php artisan migrate:fresh *", "php artisan --env=testing -n migrate:fresh", "deny"],
  ["bash src/setup.sh *", "cd src && sh setup.sh", "deny"],
  ["bash src/setup.sh *", "bash docs/setup.sh", "allow"],
  ["setup.sh *", "source src/setup.sh", "deny"],
  ["node src/*", "bash src/setup.sh", "allow"],

  ["python manage.py flush *", "./manage.py $(cat notes.txt)", "ask"],

  ["npm install left-pad", "npm install a left-pad b", "deny"],
  ["npm install", "npm install a b", "allow"],
  ["gh pr review --approve *", "gh pr review 12 -a", "deny"],
  ["gh pr create --draft *", "gh pr merge -d", "allow"],
  ["gh pr checkout *", "gh pr co 12", "deny"],
  ["gh api -X DELETE *", "gh api --method delete user", "deny"],
  ["gh api --method POST *", "gh api issues -f title=x", "deny"],
  ["docker rmi *", "docker image rm x", "deny"],
  ["docker image rm *", "docker rmi x", "deny"],
  ["docker rm *", "docker image rm x", "allow"],
  ["docker push *", "docker image push x", "deny"],
  ["brew uninstall *", "brew rm jq", "deny"],
  ["helm uninstall *", "helm -n web del api", "deny"],
  ["cargo remove *", "cargo rm x", "deny"],
  ["chmod 777 *", "chmod 0777 src", "deny"],
  ["redis-cli FLUSHALL *", "redis-cli -n 2 flushAll", "deny"],
  ["terraform destroy *", "terraform apply -destroy", "deny"],

  ["kubectl delete pod web", "kubectl delete pods/web", "deny"],
  ["kubectl delete pod web", "kubectl delete po web", "deny"],
  ["kubectl delete pod web", "kubectl -n a delete Pods db web --grace-period 0", "deny"],
  ["kubectl delete pod web", "kubectl delete --grace-period 0 svc/db po/web", "deny"],
  ["kubectl delete pod web", "kubectl delete pod db", "allow"],
  ["kubectl delete pod web", "kubectl delete svc/web", "allow"],
  ["kubectl delete pod web", "kubectl get pods/web", "allow"],
  ["kubectl delete pod web", 'kubectl delete "po/$(cat notes.txt)"', "ask"],
  ["kubectl delete pod/web", "kubectl delete svc,po db web", "deny"],
  ["kubectl delete pod *", "kubectl delete service pod", "allow"],
  ["kubectl delete deploy *", "kubectl delete deployments.apps/web", "deny"],
  ["kubectl delete ingresses *", "kubectl delete ing web", "deny"],
  ["kubectl delete netpol *", "kubectl delete networkpolicies web", "deny"],
  ["kubectl delete namespace *", "kubectl delete ns prod", "deny"],
  ["kubectl rollout restart deployment web", "kubectl rollout restart deploy/web", "deny"],
  ["kubectl exec web *", "kubectl exec -it pod/web -- sh", "deny"],
  ["kubectl drain node/a", "kubectl drain a", "deny"],
])("a deny for %s on %s: %s", (pattern, command, expected) => {
  expect(actionOf(command, { "*": "allow", bash: { "*": "allow", [pattern]: "deny" } })).toBe(expected);
});

test.each([
  [{ "python3 *": "allow", "python *": "deny" }, "python3 a.py", "allow"],
  [{ "python3 *": "allow", "python *": "deny" }, "python a.py", "deny"],
  [{ "python3 *": "allow", "python a.py *": "deny" }, "python3 a.py", "deny"],
  [{ "./gradlew *": "allow", "gradle *": "deny" }, "./gradlew build", "allow"],
  [{ "python3 -m pytest *": "allow", "python *": "deny" }, "python3 -m pytest", "allow"],
  [{ "python3 -m pytest *": "allow", "python *": "deny" }, "python3 a.py", "deny"],
  [{ "uv *": "deny", "uv run *": "allow" }, "uv run uv publish", "deny"],
  [{ "gsed *": "allow", "sed *": "deny" }, "gsed -n p notes.txt", "allow"],
])("a name that is allowed outright: %j on %s: %s", (bash, command, expected) => {
  expect(actionOf(command, { "*": "allow", bash })).toBe(expected);
});

test.each([
  ["npm install left-pad", "npm install", "allow"],
  ["npm install", "npm install left-pad", "ask"],
  ["just test", "just test a", "allow"],
  ["just test", "just test wipe", "ask"],
  ["turbo run test", "turbo run test wipe", "ask"],
  ["rails db:migrate", "rails db:migrate db:seed", "ask"],
  ["php bin/console cache:clear", "php bin/console doctrine:database:drop", "ask"],
  ["php artisan --env=test route:list", "php artisan --env=test db:wipe", "ask"],
])("after %s is approved, %s: %s", (approved, command, expected) => {
  const files = { "/project/justfile": "test name='':\n  true\n@wipe:\n  true\n" };
  expect(actionOf(command, { "*": "auto" }, { files, granted: [approved] })).toBe(expected);
});

test.each([
  ["auth.json", '{"github-oauth": {"example.com": "abc"}}', "ask"],
  ["auth.json", '{"login": "Sign in"}', "allow"],
  [".vault_pass", "abc", "ask"],
])("reading %s with %s: %s", (name, text, expected) => {
  expect(actionOf(`cat ${name}`, { "*": "auto" }, { files: { [`/project/${name}`]: text } })).toBe(expected);
});
