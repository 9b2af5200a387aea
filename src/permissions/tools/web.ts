import { wordsOf } from '../../shell/words-of.ts';
import { matchesPieces } from '../rules/wildcard.ts';
import { ANYTHING, isIncomplete, meant, needOf, type Tool } from './tool.ts';

/** Sites of documentation that are fetched with no rule. Claude Code's list is unpublished: these were observed. */
const PREAPPROVED =
  wordsOf(`agentskills.io angular.io asp.net blazor.net bun.sh claude.com/docs cloud.google.com code.claude.com
  cypress.io d3js.org dev.mysql.com devcenter.heroku.com developer.android.com developer.apple.com
  developer.mozilla.org doc.rust-lang.org docs.aws.amazon.com docs.djangoproject.com docs.flutter.dev
  docs.getdbt.com docs.netlify.com docs.oracle.com docs.python.org docs.spring.io docs.stripe.com docs.swift.org
  docs.unity.com docs.unrealengine.com dotnet.microsoft.com en.cppreference.com expressjs.com fastapi.tiangolo.com
  flask.palletsprojects.com getbootstrap.com git-scm.com github.com/anthropics gradle.org graphql.org
  hibernate.org httpd.apache.org jestjs.io jquery.com jupyter.org keras.io kotlinlang.org kubernetes.io
  laravel.com learn.microsoft.com matplotlib.org maven.apache.org modelcontextprotocol.io nextjs.org nginx.org
  nodejs.org numpy.org pandas.pydata.org platform.claude.com prisma.io pytorch.org react.dev reactnative.dev
  reactrouter.com redis.io redux.js.org requests.readthedocs.io ruby-doc.org scikit-learn.org selenium.dev
  spark.apache.org symfony.com tailwindcss.com threejs.org tomcat.apache.org vercel.com/docs vuejs.org
  webpack.js.org www.ansible.com www.docker.com www.mongodb.com www.php.net www.postgresql.org www.sqlite.org
  www.tensorflow.org www.terraform.io www.typescriptlang.org`);

export const webFetch: Tool = {
  input: 'url',
  wordsOf: (host) => host.split('.'),
  read(call) {
    // A stored call has only the host.
    const text = call.text?.includes('://') ? call.text : `https://${call.text ?? ''}`;
    const url = URL.canParse(text) ? new URL(text) : undefined;
    const host = url?.hostname.replace(/\.$/, '');
    const needs = host ? [needOf('WebFetch', host)] : [];
    const refusable = () => ({ deny: needs, ask: needs });
    if (!url || !host || isIncomplete(host)) return { call, needs, obstacle: 'incomplete', refusable };
    const isFree = [url.hostname, `${url.hostname}/${url.pathname.split('/')[1]}`].some((site) =>
      PREAPPROVED.has(site),
    );
    return isFree ? { call, needs: [], free: needs, refusable } : { call, needs, refusable };
  },
  pattern(content) {
    const domain = /^domain:([^\s/:]+?)\.?$/.exec(content)?.[1]?.toLowerCase();
    if (domain === '*') return 'all';
    if (!domain) {
      const host = /^(?:domain:)?\s*(?:\w+:\/\/)?([\w*.-]*)/.exec(content)?.[1];
      const problem = 'A WebFetch rule names a domain, with no scheme, port or path.';
      return host
        ? meant(problem, `WebFetch(domain:${host})`)
        : { problem, fix: 'Write WebFetch(domain:example.com).' };
    }
    const isAnyDepth = domain.startsWith('*.');
    const labels = domain.split('.').slice(isAnyDepth ? 1 : 0);
    const pieces = labels.map((label) => label.split('*'));
    return {
      words: labels.filter((label) => !label.includes('*')),
      matches(host) {
        const own = host.split('.');
        const more = own.length - labels.length;
        return (
          (isAnyDepth ? more > 0 : more === 0) && pieces.every((each, at) => matchesPieces(each, own[more + at] ?? ''))
        );
      },
      examples: () =>
        [domain, ...(isAnyDepth ? [`*.${domain}`] : [])].map((each) =>
          needOf('WebFetch', each.replaceAll('*', ANYTHING)),
        ),
    };
  },
};
