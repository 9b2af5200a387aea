FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund \
  && npm pack \
  && tar -xzf toolscope-*.tgz \
  && npm prune --omit=dev --ignore-scripts \
  && mv node_modules package/

FROM node:22-bookworm-slim
COPY --from=build /source/package /opt/toolscope
RUN chmod +x /opt/toolscope/dist/src/cli.js \
  && ln -s /opt/toolscope/dist/src/cli.js /usr/local/bin/toolscope \
  && install -d -o node -g node -m 700 /data
USER node
WORKDIR /data
ENV NODE_ENV=production TOOLSCOPE_HOST=0.0.0.0 TOOLSCOPE_DB=/data/toolscope.db
VOLUME /data
EXPOSE 4317 4318
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4318/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["toolscope"]
CMD ["serve"]
