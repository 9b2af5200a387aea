import type { Row } from './entry.ts';

const deploys = (commands: string, when?: RegExp, unless?: RegExp): Row => [
  { purpose: 'deploy', risks: ['publishes'], ...(when && { when }), ...(unless && { unless }) },
  commands,
];

/** Tools that are there to publish or deploy. One whose subcommand is `deploy`, `publish`, `push` or `release` needs no row. */
export const DEPLOY_ROWS: readonly Row[] = [
  // Packages, models and releases
  deploys(
    `npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|maturin|pdm|lerna|changeset|vsce|deno|wrangler publish, yarn npm publish, flutter|dart pub publish,
    docker|podman|helm push, docker compose push, dotnet nuget push`,
  ),
  deploys(
    `release-it|np|semantic-release|publish-module|publish-script|clean-publish|publish-psresource|gh-pages|surge,
    conan|anaconda|cabal|stack|luarocks|pypi|devpi|twine|hf|huggingface-cli upload, hf|huggingface-cli upload-large-folder,
    npm unpublish|deprecate, npm|pnpm dist-tag add, cargo|gem yank, gem|nuget|choco|oras|cog|buf|cachix|attic push, pod trunk|repo push, rebar3 hex publish,
    mix hex.publish, gh release create|upload, glab release create|upload, jf|jfrog rt u|upload, aws codeartifact publish-package-version,
    gcloud artifacts generic|apt|yum upload, kaggle datasets create|version, dput|cpan-upload, wingetcreate submit, snapcraft|charmcraft upload,
    jreleaser full-release, auto shipit, cr upload, mvn|mvnw|gradle|gradlew jib|jib:build, skopeo|crane|oras copy|cp|sync, regctl image copy,
    docker buildx imagetools create, docker|podman image|manifest push, ko build|apply`,
  ),
  deploys('yarn workspace|workspaces', / npm publish /),
  deploys('goreleaser', undefined, / (?:check|build|init|--snapshot) /),
  deploys('docker|podman build|buildx, docker compose build, depot|earthly|buildctl', / --push |push=true/),
  deploys('pack build, electron-builder', / (?:--publish|-p)(?![ =]never)[ =]/),
  // App stores
  deploys(
    `eas submit|update, web-ext sign,
    firebase appdistribution:distribute, appcenter distribute, appcenter codepush release-react, shorebird patch, chrome-webstore-upload|iTMSTransporter`,
  ),
  deploys('fastlane', / (?:deliver|pilot|supply|beta|testflight|upload\w*) /, / (?:list|builds|init|download_\w+) /),
  deploys('altool', / --upload-(?:app|package) /),
  deploys('eas build', / --auto-submit/),
  // Hosting
  deploys('vercel', /^(?: -\S+)* $|^ (?:deploy|redeploy|promote|rollback) | --prod /, /^ (?:build|ls|list|logs) /),
  deploys(
    `fly|flyctl|netlify|wrangler|firebase|serverless|sls|sam|eb|kamal deploy, wrangler pages deploy, mkdocs gh-deploy,
    railway up|redeploy, fly|flyctl launch, heroku container:push|container:release|rollback|releases:rollback|pipelines:promote|builds:create, wrangler rollback, wrangler versions upload,
    kamal setup|redeploy|rollback, dokku git:sync|ps:rebuild, render deploys create, doctl apps create|update|create-deployment, zappa update|rollback,
    sam sync, eb create, sst remove, serverless|sls remove|rollback, cf restage, defang compose up, koyeb service|services create|update|redeploy,
    firebase hosting:clone, func azure functionapp publish, cap production|staging deploy`,
  ),
  deploys('rsync|scp', / \S+:\/(?:var\/www|srv\/www|usr\/share\/nginx)\S* $/, / -[a-zA-Z]*n/),
  // Clouds
  deploys(
    'gcloud|az',
    / (?:deploy|up|config-zip|update-traffic|set-traffic) |^ (?:builds submit|acr build) /,
    / (?:list|describe|show) /,
  ),
  deploys(
    `aws deploy|apigateway|apigatewayv2 create-deployment, aws amplify|apprunner start-deployment|start-job, aws elasticbeanstalk update-environment,
    aws cloudformation deploy|execute-change-set|create-stack|update-stack|delete-stack, aws ecs create-service|update-service,
    aws lambda create-function|update-function-code|update-function-configuration|update-alias|publish-version|publish-layer-version,
    aws sagemaker create-endpoint|update-endpoint, aws lightsail create-container-service-deployment, aws autoscaling start-instance-refresh,
    gcloud run services|jobs update|replace, gcloud deploy releases create|promote, gcloud deployment-manager deployments create|update,
    az deployment group|sub|mg|tenant create, az containerapp|container create|update, az webapp deployment slot swap, az acr import,
    new-azresourcegroupdeployment|new-azdeployment|publish-azwebapp|update-lmfunctioncode`,
  ),
  // Infrastructure and clusters
  deploys(
    'terragrunt|helmfile|azd|cdktf|pulumi|terramate|atmos|terraspace',
    / (?:apply|destroy|sync|up|deploy|provision) /,
  ),
  deploys('nixos-rebuild', / --target-host /),
  deploys('ansible-playbook', undefined, / (?:--check|-C|--syntax-check|--list-\S+) /),
  deploys(
    `terraform|tofu apply|destroy, cdk deploy|destroy|bootstrap, helm install|upgrade|uninstall|delete|rollback, sceptre launch|update,
    kubectl|oc apply|create|delete|patch|replace|scale|set, kubectl|oc rollout restart|undo|latest, oc new-app|start-build, kubectl argo rollouts promote,
    argocd app sync|create|rollback, flux reconcile|bootstrap, skaffold run, werf converge, tk|kpt|timoni|colmena|kn apply, kpt live apply,
    kn service create|update, istioctl install|upgrade, eksctl create|upgrade|delete, nomad run, nomad job run|revert, docker stack deploy,
    docker service create|update|rollback, faas-cli up, waypoint up, knife upload, knife cookbook upload`,
  ),
  deploys('salt', / state\.(?:apply|highstate) /, / test=True /),
];
